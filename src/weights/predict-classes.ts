import { indexesWhere } from "../support/typed-arrays.ts";
import { crossValidate, trialWinner, tryHiddenSizes } from "./assessment.ts";
import { isClear, roundedClass } from "./classes.ts";
import { type Features, hasEveryInput, inputRows } from "./features.ts";
import type { NetworkReport } from "./item-weights.ts";
import type { ResolveOptions } from "./options.ts";
import { train } from "./training.ts";

/** In place of a class. */
export const UNPREDICTED = -1;

/** Five for each class. */
export const FEWEST_EXAMPLES = 20;

/** Full codes can be many thousands, which would leave no time for a second look at any. */
const MOST_EXAMPLES = 1000;

/** Evenly spaced along the ICD list. */
function sampleOf(items: Int32Array): Int32Array {
  const size = Math.min(items.length, MOST_EXAMPLES);
  return Int32Array.from({ length: size }, (_, index) => items[Math.floor((index * items.length) / size)]);
}

/** Trains the network on the items of `known` class, and fills in the others where its outputs are clear. */
export async function predictClasses(
  known: Int8Array,
  features: Features,
  options: ResolveOptions,
): Promise<{ classes: Int8Array; network?: NetworkReport }> {
  const { hiddenSize: askedSize, networkSeed: seed, assessNetwork = false } = options;
  const complete = indexesWhere(known.length, (item) => hasEveryInput(features, item));
  const items = sampleOf(complete.filter((item) => known[item] !== UNPREDICTED));
  if (items.length < FEWEST_EXAMPLES) return { classes: known };

  const examples = { inputs: inputRows(features), classes: known, items };
  const trial = assessNetwork || askedSize === "trial" ? await tryHiddenSizes(examples, seed, options) : [];
  const hiddenSize = askedSize === "trial" ? trialWinner(trial) : askedSize;
  const { network, errors } = train(examples, { hiddenSize, seed });
  const classes = known.slice();
  for (const item of complete) {
    if (known[item] !== UNPREDICTED) continue;
    const outputs = network.run(examples.inputs, item);
    if (isClear(outputs)) classes[item] = roundedClass(outputs);
  }

  const crossValidation =
    assessNetwork && (await crossValidate(examples, features.position, { hiddenSize, seed }, options));
  const report = { hiddenSize, examples: items.length, epochs: errors.length, error: errors[errors.length - 1] };
  return {
    classes,
    network: { ...report, ...(trial.length > 0 && { trial }), ...(crossValidation && { crossValidation }) },
  };
}
