/** `from` causes `to`, both ICD-10 categories, with this chance at each opportunity. */
export interface Complication {
  from: string;
  to: string;
  risk: number;
}

/** Each category with its effects: "N18 3" is a risk of 3% for N18. */
function complications(effects: Record<string, string>): readonly Complication[] {
  return Object.entries(effects).flatMap(([from, list]) =>
    list.split(", ").map((effect) => {
      const [to, percent] = effect.split(" ");
      return { from, to, risk: Number(percent) / 100 };
    }),
  );
}

/** The true links: once a patient has had `from`, `to` comes at an added rate in proportion to this risk. */
export const PLANTED_COMPLICATIONS = complications({
  E66: "E11 4, G47 3, K76 2, M17 2",
  R73: "E11 10",
  E11: "N18 3.5, H36 3, G63 3, I73 1.5, I25 2.5, E16 1.5, N08 1.2, K31 0.6",
  E10: "H36 4, G63 3, E16 6, N08 2",
  G63: "L97 7",
  I73: "L97 4, I96 2",
  L97: "M86 9, L03 10, I96 4",
  I10: "I11 1.5, N18 1.5, I63 1, I48 1.5, I51 1",
  E78: "I25 2.5, I70 1.2, I65 0.8",
  I25: "I21 4.5, I20 4, I50 3",
  I21: "I50 10, I47 2",
  I11: "I50 7",
  I35: "I50 6",
  I42: "I50 12, I47 3",
  I48: "I63 4, I50 4, I74 0.8",
  I65: "G45 4, I63 3",
  G45: "I63 7",
  I63: "I69 25, F01 4, G40 2, R13 5",
  I50: "J90 5, N17 6, I27 2.5, J81 2",
  N18: "D63 6, N17 6, N25 3, E87 7, M10 2",
  N20: "N13 6, N10 2",
  N40: "R33 5, N39 5",
  F17: "J44 3, C34 0.8, I73 1, J43 0.8",
  J44: "J96 6, J18 7, I27 2",
  J84: "J96 9",
  F10: "K70 4, K85 3, G62 2",
  B18: "K74 7",
  K76: "K74 2.5",
  K70: "I85 9, R18 10, K72 5",
  K74: "I85 8, R18 9, K72 4, C22 4",
  I85: "K92 15",
  K80: "K81 6, K85 3, K83 2.5",
  K85: "K86 7",
  K21: "K22 1.5",
  K22: "C15 2",
  K25: "K92 9",
  K57: "K92 3, K65 1",
  K50: "K56 5, K61 4, D50 5",
  K63: "C18 2",
  C18: "C78 10, K56 6",
  C34: "C79 12, J90 8",
  C50: "C77 6, C79 4",
  C61: "C79 5",
  C79: "M84 6, Z51 10",
  I82: "I26 6, I87 5",
  M81: "S72 4, M80 4, S32 2.5",
  M06: "M85 3, J84 1.2",
  M17: "Z96 6",
  G20: "R29 8, R13 6, F03 4",
  G30: "F05 7, R13 5, L89 3",
  R13: "J69 8, E46 5",
  R29: "S72 6",
  E05: "I48 4",
  H36: "H54 4",
  H40: "H54 2.5",
  F32: "R45 1.5, G47 2",
  N92: "D50 8",
  O24: "E11 8",
  O14: "I10 10",
  H66: "H65 6",
  J21: "J45 9",
  L20: "J45 5, J30 6",
});

/** What a stay for `from` brings after admission: these are the diagnoses flagged as not present on admission. */
export const PLANTED_IN_STAY = complications({
  A41: "N17 25, R65 22, J96 10, D69 7",
  J18: "J96 14, A41 7, J90 5",
  J69: "J96 25, A41 10",
  N10: "A41 10",
  K65: "A41 30",
  I21: "R57 6, I46 4, I47 5",
  I63: "J69 8, N39 8",
  I61: "G93 20, J96 15",
  S72: "D62 28, F05 16, I82 5, L89 5",
  K92: "D62 35",
  K85: "N17 9, J80 3",
  K35: "T81 5",
  N17: "E87 25",
  J96: "F05 7",
  O80: "O70 30, O72 5",
  O82: "O72 6",
});

/** Codes that are recorded together, without one following the other. */
export const COMPANIONS = complications({
  O80: "Z37 100, Z3A 85, O99 12",
  O82: "Z37 100, Z3A 85, O99 15",
  N39: "B96 25",
  L03: "B95 15",
  J06: "B97 15, R50 15",
  J21: "B97 40, R09 25",
  A08: "E86 30, R11 25",
  K52: "E86 18, R19 20",
  S72: "W19 75",
  S52: "W01 60",
  S13: "V89 70",
  T81: "Y83 70",
  G30: "F02 85",
  I63: "G81 35, R47 22",
  I48: "Z79 55",
  I21: "Z95 35",
});
