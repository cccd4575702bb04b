import type { PublicDisease } from "../../src/publish/public-model.ts";
import type { Association } from "../parts/associations.ts";
import { diseasesIn } from "./picture.ts";

const GRAPHML = "http://graphml.graphdrawing.org/xmlns";
const PIXELS_A_POINT = 2;

type Attributes<Owner> = Record<string, [type: string, of: (owner: Owner) => string | number | null | undefined]>;

interface Origin {
  filter: string;
  isSynthetic: boolean;
}

const GRAPH_ATTRIBUTES: Attributes<Origin> = {
  filter: ["string", ({ filter }) => filter],
  synthetic: ["boolean", ({ isSynthetic }) => String(isSynthetic)],
};

const NODE_ATTRIBUTES: Attributes<PublicDisease> = {
  code: ["string", ({ code }) => code],
  label: ["string", ({ code, name }) => name || code],
  chapter: ["string", ({ chapter }) => chapter],
  patients: ["int", ({ patients }) => patients],
};

function edgeAttributes(ratioName: string): Attributes<Association> {
  return {
    count: ["int", ({ count }) => count],
    [ratioName]: ["double", ({ ratio }) => ratio.value],
    [`${ratioName}_low`]: ["double", ({ ratio }) => ratio.low],
    [`${ratioName}_high`]: ["double", ({ ratio }) => ratio.high],
    q_value: ["double", ({ qValue }) => qValue],
    absolute_risk: ["double", ({ link }) => link?.risk ?? undefined],
    baseline_risk: ["double", ({ link }) => link?.baselineRisk ?? undefined],
    risk_days: ["int", ({ link }) => link?.riskDays],
    median_days: ["double", ({ link }) => link?.medianDays],
    direction: ["string", ({ link }) => link?.direction],
    kind: ["string", ({ kind }) => kind],
    onset: ["string", ({ link }) => link?.onset],
  };
}

/** XML cannot hold control characters, even escaped. */
const forXml = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

function append(parent: Element, name: string, attributes: Record<string, string>): Element {
  const child = parent.appendChild(parent.ownerDocument.createElementNS(GRAPHML, name));
  for (const [attribute, value] of Object.entries(attributes)) child.setAttribute(attribute, value);
  return child;
}

function appendData<Owner>(parent: Element, attributes: Attributes<Owner>, owner: Owner): void {
  for (const [key, [, of]] of Object.entries(attributes)) {
    const value = of(owner);
    if (value !== undefined && value !== null) append(parent, "data", { key }).textContent = forXml(String(value));
  }
}

/** For Gephi, Cytoscape, igraph or NetworkX. */
export function graphmlOf(associations: readonly Association[], origin: Origin): Blob {
  const isDirected = associations[0].link !== undefined;
  const attributes = {
    graph: GRAPH_ATTRIBUTES,
    node: NODE_ATTRIBUTES,
    edge: edgeAttributes(isDirected ? "risk_ratio" : "odds_ratio"),
  };
  const root = document.implementation.createDocument(GRAPHML, "graphml").documentElement;
  for (const [owner, each] of Object.entries(attributes)) {
    for (const [id, [type]] of Object.entries(each))
      append(root, "key", { id, for: owner, "attr.name": id, "attr.type": type });
  }
  const graph = append(root, "graph", { edgedefault: isDirected ? "directed" : "undirected" });
  appendData(graph, attributes.graph, origin);
  const ids = new Map(diseasesIn(associations).map((disease, node) => [disease, `n${node}`]));
  for (const [disease, id] of ids) appendData(append(graph, "node", { id }), attributes.node, disease);
  for (const association of associations) {
    const ends = { source: ids.get(association.from) as string, target: ids.get(association.to) as string };
    appendData(append(graph, "edge", ends), attributes.edge, association);
  }
  const xml = new XMLSerializer().serializeToString(root);
  return new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', xml], { type: "application/graphml+xml" });
}

/** At its own size, whatever the zoom. */
function markupOf(drawing: SVGSVGElement): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  copy.removeAttribute("style");
  return forXml(new XMLSerializer().serializeToString(copy));
}

export function svgOf(drawing: SVGSVGElement): Blob {
  return new Blob([markupOf(drawing)], { type: "image/svg+xml" });
}

export async function pngOf(drawing: SVGSVGElement): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markupOf(drawing))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PIXELS_A_POINT, image.height * PIXELS_A_POINT);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
