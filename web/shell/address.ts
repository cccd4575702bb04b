import { createContext, use, useEffect, useLayoutEffect, useMemo, useState } from "react";

/** What a view shows, as it stands in the address. An empty value is the default, and is left out. */
export type Settings = Record<string, string>;

/** Where the reader is, as in `#rules?also=N18&sort=lift`. A patient's history is never part of it. */
export interface Address {
  view: string;
  settings: Settings;
  /** The one setting that goes along from view to view. */
  diseasesOnly: boolean;
  /** Changes settings in place, with no new step for the Back button. */
  change(settings: Settings): void;
  /** Without settings, to the view as it was left. */
  linkTo(view: string, settings?: Settings): string;
}

/** Browsers refuse to rewrite the address as fast as people type. */
const WRITING_DELAY = 150;

function hashOf(view: string, settings: Settings): string {
  const query = String(new URLSearchParams(Object.entries(settings).filter(([, value]) => value)));
  return `#${view}${query && `?${query}`}`;
}

const lastSettings = new Map<string, Settings>();
const scrolledTo = new Map<string, number>();

/** The first of `views` is the one that an unknown address shows. */
export function useLocation(views: readonly string[]): Address {
  const [{ hash, arrivals }, setPlace] = useState({ hash: location.hash, arrivals: 0 });
  useEffect(() => {
    history.scrollRestoration = "manual";
    const before = location.hash;
    function write(): void {
      if (hash !== before && location.hash === before) history.replaceState(null, "", hash);
    }
    function follow(): void {
      scrolledTo.set(hash, scrollY);
      setPlace({ hash: location.hash, arrivals: arrivals + 1 });
    }
    const timer = setTimeout(write, WRITING_DELAY);
    const listening = new AbortController();
    // A click may lead away, and Back must then find what was last typed.
    addEventListener("click", write, { capture: true, signal: listening.signal });
    addEventListener("hashchange", follow, { signal: listening.signal });
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, [hash, arrivals]);
  useLayoutEffect(() => {
    if (arrivals === 0) return;
    // A drawing takes its room only once it knows its width.
    const frame = requestAnimationFrame(() => scrollTo(0, scrolledTo.get(location.hash) ?? 0));
    return () => cancelAnimationFrame(frame);
  }, [arrivals]);

  const [, name, query] = /^#?([^?]*)(.*)$/s.exec(hash) ?? [];
  const view = views.includes(name) ? name : views[0];
  return useMemo(() => {
    const settings = Object.fromEntries(new URLSearchParams(query));
    lastSettings.set(view, settings);
    return {
      view,
      settings,
      diseasesOnly: settings.codes !== "all",
      change: (changed) => setPlace({ hash: hashOf(view, { ...settings, ...changed }), arrivals }),
      // The tab of the view that is open leads back to its start.
      linkTo: (target, wanted = target === view ? {} : lastSettings.get(target)) =>
        hashOf(target, { ...wanted, codes: settings.codes }),
    };
  }, [view, query, arrivals]);
}

export const AddressContext = createContext<Address | undefined>(undefined);

export const useAddress = (): Address => use(AddressContext) as Address;

/** A setting's value if it is one of the choices, else the first of them. */
export function choiceOf<Choice extends string>(setting: string | undefined, choices: Record<Choice, unknown>): Choice {
  return (setting !== undefined && Object.hasOwn(choices, setting) ? setting : Object.keys(choices)[0]) as Choice;
}

/** A typed number, whose decimal mark may be a comma. In a whole number, commas, points and spaces part the thousands. */
export function numberOf(setting: string | undefined, { isWhole = false } = {}): number | undefined {
  const text = setting?.trim() ?? "";
  if (isWhole) return /^(?:\d+|\d{1,3}(?:[,. ]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : undefined;
  return /^(?:\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : undefined;
}

export const countOf = (setting: string | undefined): number | undefined => numberOf(setting, { isWhole: true });
