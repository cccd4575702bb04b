import { seededRandom } from "../../src/support/random.ts";

export const DISEASES = Array.from({ length: 40 }, (_, i) => `K${20 + i}`);
export const AGES = [10, 30, 50, 70];

/**
 * Patients of two visits, with many diseases that are rare in some group. Each even disease makes the next likelier.
 * The fixture clinic-1.sequela.gz is these patients' model in format 1, so they must never change.
 */
export function clinicPatients() {
  const random = seededRandom(15);
  return Array.from({ length: 4000 }, () => {
    const age = AGES[Math.floor(4 * Math.sqrt(random()))];
    const sex = random() < 0.5 ? ("female" as const) : ("male" as const);
    const first = DISEASES.filter((_, i) => random() < (i % 2 ? 0.001 : 0.012 + i / 2000));
    const second = DISEASES.filter((code, i) => {
      const chance = i % 2 && first.includes(DISEASES[i - 1]) ? 0.25 : (0.002 + i / 4000) * (age / 50);
      return random() < chance && !first.includes(code);
    });
    // These two nearly always come together, and with a third, so that their rules differ by a few patients.
    const company = first.flatMap((code) => (random() < 0.93 ? [`M${code.slice(1)}`] : []));
    return {
      sex,
      visits: [
        { codes: ["I10", ...first, ...company], age },
        { codes: ["I10", ...second], age },
      ],
    };
  });
}

export function clinicRecords() {
  return clinicPatients().flatMap(({ sex, visits }, patient) =>
    visits.flatMap(({ codes, age }, order) =>
      codes.map((code) => ({ patient_id: `p${patient}`, visit_order: order + 1, code, age, sex })),
    ),
  );
}

export const CLINIC_OPTIONS = { weights: "none", minCount: 11, maxLength: 3, minConfidence: 0 } as const;
