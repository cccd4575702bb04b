/** How common a disease is at an age, relative to the age at which it is commonest. */
const AGE_CURVES = {
  any: () => 1,
  child: (age: number) => (age < 6 ? 1 : age < 15 ? 0.5 : 0.02),
  young: (age: number) => (age < 12 ? 0.05 : age < 45 ? 1 : age < 60 ? 0.5 : 0.15),
  childbearing: (age: number) => (age < 18 || age > 44 ? 0 : 1),
  adult: (age: number) => ramp(age, 15, 35),
  middle: (age: number) => ramp(age, 25, 62) ** 2,
  old: (age: number) => ramp(age, 40, 85) ** 2,
  oldest: (age: number) => ramp(age, 60, 90) ** 2,
};

function ramp(age: number, from: number, to: number): number {
  return Math.min(1, Math.max(0, (age - from) / (to - from)));
}

/** A finding is never a visit's main diagnosis; a serious disease often means a stay, and a critical one may kill. */
export const SEVERITY = { finding: 0, minor: 1, serious: 2, critical: 3 } as const;

export interface Disease {
  /** The ICD-10 category. */
  category: string;
  /** The ICD-10-CM codes under which it is recorded, commonest first. */
  codes: string[];
  /** Its relative rate of onset at the commonest age, apart from those that another disease causes. */
  rate: number;
  ageCurve: (age: number) => number;
  sex?: "female" | "male";
  /** A chronic disease is recorded again at later visits. */
  chronic: boolean;
  severity: number;
}

type Group = [course: "chronic" | "acute", keyof typeof SEVERITY, keyof typeof AGE_CURVES, diseases: string];

// "E11.9/65 18" is E11.9 or E11.65, at a rate of 18; an f or m limits it to one sex. The rates are invented, to look
// plausible; a rate of 0 belongs to a code that only ever comes with another.
const GROUPS: Group[] = [
  ["chronic", "finding", "any", "Z88.0/2/5 5, Z91.19/14 2, E55.9 5, D56.3 0.3, D57.3 0.3"],
  ["chronic", "finding", "adult", "F17.210/200 20, E66.9/01/3 20, Z87.891 9, Z80.0/3 2, Z82.49 4, Z90.49/89 3"],
  ["chronic", "finding", "middle", "E78.5/00/2 42, R73.03 6, Z86.73/718 2, Z85.828/038 3, Z79.899/82 8, Z98.890 3"],
  ["chronic", "finding", "old", "Z95.5/1/0 1, Z96.651/641 2, Z99.81/2 0.3, I51.7 2, Z74.01 0.5, Z66 3, D63.1/8 1"],
  ["chronic", "minor", "child", "J35.1/01 8, F84.0 2, F90.9/2 5, L20.9 12, Q21.1/0 2, G80.9 0.7, F80.9 3, H50.9 2"],
  ["chronic", "minor", "any", "J45.909/20/40 11, J30.9/1 9, G40.909/209 2, H52.13/4 3, L30.9 3, K90.0 0.5"],
  [
    "chronic",
    "minor",
    "young",
    `F41.9/1 20, G43.909/009 9, F31.9 2.5, F20.9 1.5, E10.9/65 1.8, K50.90 1.2, K51.90 1.2, K58.9/0 4, F43.10/20 4,
     F12.10 3, F11.20 2, F14.10 1, F60.3 0.8, B20 0.6, G35 0.8, M32.9 1f, E28.2 3f, N80.9 3f, L70.0 3, F50.9 0.8f,
     M45.9 0.5, M41.9 1`,
  ],
  [
    "chronic",
    "minor",
    "adult",
    `F32.9/1 13, F33.1/9 3, K21.9/00 20, F10.20/10 6, E03.9 9, E05.90 1.5, E06.3 1.5, G47.33/00 6, B18.2/1 1.8,
     K76.0 2.5, L40.0/9 2.2, M06.9 1.8, M51.26/36 4, M79.7 2, G89.29 5, D25.9 5f, J32.9 2.5, K80.20 4, D50.9 4,
     G56.00 2, E04.1/2 2, I34.0 1.2, I83.90 2, K64.9 3, D86.9 0.3, M35.00 0.4, H93.19 1`,
  ],
  [
    "chronic",
    "minor",
    "middle",
    `I10 75, E11.9/65 24, M10.9 3.5, M17.9/11/12 8, M16.9 3, M19.90 9, M47.816 4, K57.30/90 6, K44.9 3, K63.5 4,
     N52.9 4m, N95.1 8f, G62.9 1.5, K22.70 0.4, E21.3 0.5, G25.81 1.2, N28.1 1.5, M75.100 2.5, K86.1 0.3, J47.9 0.5,
     I87.2 1.5, K31.84 0.3, H36 0.2, G63 0.2, N08 0.2`,
  ],
  [
    "chronic",
    "minor",
    "old",
    `N40.0/1 45m, M81.0 28f, M85.80 5, H25.9 13, H40.9 8, H35.30 4, H91.90 9, M48.061 6, N18.30/9/4 10, I73.9 4,
     I70.0/209 4, I65.29 3, I35.0 5, I44.7/0 3, N81.4 4f, R32 4, G20 3, I11.0/9 2, I12.9 1, I27.20 1.5, H54.7 1,
     I69.30/351 0.5, N32.81 2.5, D47.2 0.8, C44.91 5, L57.0 4, N25.81 0.2`,
  ],
  ["chronic", "minor", "oldest", "G30.9/1 16, F03.90 12, F01.50 2, G31.84 5, R54 5, R26.89/2 5, F02.80 0"],
  [
    "chronic",
    "serious",
    "middle",
    `I25.10/119 11, J44.9/1 5, J43.9 0.8, C50.919/911 6f, C54.1 1.2f, C56.9 0.7f, C53.9 0.4f, K70.30 0.3, K74.60 0.5,
     I42.9/0 1.2, C73 0.4, C43.9 0.7, C64.9 0.7, C85.90 0.7, C71.9 0.3, I85.00 0.1, L97.509 0.6, D32.0 0.3`,
  ],
  [
    "chronic",
    "serious",
    "old",
    `I48.91/0/20 17, I50.9/22/32 8, C61 13m, C34.90/11 2.5, C18.9/7 3, C20 1, C67.9 1.8, C25.9 1, C16.9 0.7, C15.9 0.3,
     C22.0 0.3, C90.00 0.7, C91.10 0.7, C92.00 0.4, D46.9 0.6, I71.4 2, J84.10 1, C77.9 0.2, C78.7/00 0.3, C79.51/31 0.3`,
  ],
  [
    "acute",
    "finding",
    "any",
    `E86.0 9, E87.6/1/5 12, R50.9 6, R11.2/0 8, R19.7 5, D72.829 4, D69.6 3, R00.0/1 5, R21 3, R09.02 2, R53.83/1 8,
     E83.42 3, B96.20 0, B95.62 0, B97.89 0, W19.XXXA 0, W01.0XXA 0, V89.2XXA 0, Y83.8 0, Z37.0 0f, Z3A.39/40/38 0f`,
  ],
  [
    "acute",
    "finding",
    "old",
    `D64.9 22, K59.00 16, R60.0 7, R13.10 5, R33.9 5, E46 4, E43 1.5, R63.4 4, R29.6 4, I95.9/1 8, R41.0 5, D68.9 2,
     J98.11 3, R47.01 0.3, G81.90 0.2, R18.8 0.4, Z51.5 0.5, L89.159 1.2, F05 2.5, D62 2, D70.9 0.5, R65.20/21 0.2`,
  ],
  [
    "acute",
    "minor",
    "child",
    `J06.9 170, H66.90 110, J02.9/0 60, J03.90 35, B34.9 50, A08.4 45, J05.0 20, L22 10, B08.4 12, L01.00 8, B01.9 3,
     H65.90 20, T17.1XXA 4, S00.83XA 15`,
  ],
  ["acute", "serious", "child", "J21.0/9 30, J12.9 12, R56.00 12, S42.409A 6"],
  [
    "acute",
    "minor",
    "any",
    `R10.9/13 30, R05 12, J20.9 14, J01.90 12, J11.1 9, H10.9 8, K52.9 12, L02.91 5, S93.409A 8, S61.419A 7, S01.81XA 6,
     S60.229A 4, S80.00XA 4, T78.40XA 3, L50.9 4, H60.90 4, K02.9 4, B35.1 3, B37.0 2, R04.0 2, S52.509A 4, S62.609A 3,
     S92.909A 2.5, S06.0X0A 3, T23.009A 1.5, N39.0 22, L23.9 3, H61.20 3`,
  ],
  [
    "acute",
    "minor",
    "young",
    `N76.0 14f, N92.0 12f, N94.6 8f, N83.209 8f, N30.00 14f, N45.1 4m, A56.00 2, S83.209A 6, S13.4XXA 6, S43.409A 4,
     R51.9 18, L05.91 1.5, B27.90 1.5, N87.9 3f, R45.851 2, N73.9 1.5f`,
  ],
  [
    "acute",
    "minor",
    "adult",
    `R07.9/89 26, M54.9/16/2 30, M25.569/519 20, R06.02/00 12, R42 9, K29.70 9, K30 4, N20.0/1 7, R31.9 5, M77.9 4,
     M62.830 4, H81.10 3, D17.9 2, D22.9 3, L72.0 2.5, N63.0 4f, M65.30 2, G51.0 0.8, K60.2 1.2, M70.60 1.5, N84.0 2f`,
  ],
  ["acute", "minor", "old", "R55 14, B02.9 6, I49.9/3 6, D12.6 7, H43.819 3, L82.1 4, I20.9/0 3, E16.2 1, H34.9 0.6"],
  [
    "acute",
    "serious",
    "childbearing",
    `O80 110f, O82 40f, O03.9 14f, O24.419 10f, O13.9 7f, O14.90 4f, O21.0 7f, O60.00 6f, O42.90 6f, O00.90 2f,
     O70.1/0 0f, O72.1 0f, O99.02 0f`,
  ],
  [
    "acute",
    "serious",
    "young",
    "K35.80 9, T39.1X2A 2, T40.2X1A 1, N10 4f, J36 1.5, J93.9 1, S82.209A 4, F23 1, S02.2XXA 2",
  ],
  [
    "acute",
    "serious",
    "adult",
    `L03.90/115/116 8, K81.0 2, K85.90 2, K40.90 9m, K42.9 2, K43.9 1.5, K25.9 2, K26.9 1.2, I82.409 2, N13.30 1.2,
     K83.1 0.6, K61.0 1.2, M86.9 0.5, I47.1 1.8, T81.40XA 0.8, H33.20 0.6, I30.9 0.5, A15.0 0.2, M00.9 0.3`,
  ],
  [
    "acute",
    "serious",
    "old",
    `G45.9 6, K92.2/1 8, K56.609 6, S32.009A 4, S22.39XA 5, M80.08XA 1, J90 4, A04.72 2, T84.84XA 0.5, T82.7XXA 0.2,
     K55.9 1, I74.3 0.7, I96 0.3, M84.50XA 0.1, N17.9 10`,
  ],
  ["acute", "critical", "any", "J18.9/1 11, J15.9 3, A41.9/51 4, G03.9 0.2, K65.9 0.4, J96.01/21 2, J80 0.2"],
  [
    "acute",
    "critical",
    "old",
    `I21.4/9/3 7, I63.9/50 8, I61.9 1.8, I60.9 0.5, I62.00 1, I26.99 3, I46.9 0.8, S72.001A 6, J69.0 2, G93.41 2,
     K72.90 0.3, I33.0 0.4, R57.0/9 0.4, J81.0 0.5`,
  ],
];

function parseDisease(entry: string, [course, severity, ages]: Group): Disease {
  const [spelling, rate] = entry.trim().split(" ");
  const [category, endings] = spelling.split(".");
  return {
    category,
    codes: endings ? endings.split("/").map((ending) => `${category}.${ending}`) : [category],
    rate: Number.parseFloat(rate),
    ageCurve: AGE_CURVES[ages],
    sex: rate.endsWith("f") ? "female" : rate.endsWith("m") ? "male" : undefined,
    chronic: course === "chronic",
    severity: SEVERITY[severity],
  };
}

export const DISEASES: readonly Disease[] = GROUPS.flatMap((group) =>
  group[3].split(",").map((entry) => parseDisease(entry, group)),
);
