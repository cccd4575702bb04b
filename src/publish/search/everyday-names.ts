// What clinicians and patients say, and what the ICD's titles say instead. Model-labelled, and not clinically reviewed.
// Each line has the everyday names, a colon, and the wordings to look for, the likeliest first.

const ABBREVIATIONS = `
aaa: abdominal aortic aneurysm
acs: acute coronary syndrome, acute ischemic heart disease, acute myocardial infarction
add, adhd: attention deficit hyperactivity disorder, attention deficit disorder
af, afib: atrial fibrillation
aids, hiv: human immunodeficiency virus disease
aki, arf, acute kidney injury: acute kidney failure
all: acute lymphoblastic leukemia, acute lymphoid leukemia
als, mnd: amyotrophic lateral sclerosis, motor neuron disease
amd, armd: macular degeneration
ami, mi: acute myocardial infarction, myocardial infarction
aml: acute myeloblastic leukemia, acute myeloid leukemia
ams: altered mental status
aom: acute otitis media
ards: acute respiratory distress syndrome
asd: atrial septal defect, autistic disorder
atn: acute kidney failure with tubular necrosis
aud, etoh: alcohol abuse, alcohol dependence
bcc: basal cell carcinoma of skin
bph: benign prostatic hyperplasia, hyperplasia of prostate
bppv: benign paroxysmal vertigo
ca: malignant neoplasm
cabg: aortocoronary bypass status, presence of aortocoronary bypass graft
cad, chd, ihd, ashd, coronary artery disease, coronary heart disease, coronary disease: chronic ischemic heart disease, coronary atherosclerosis, coronary heart disease
cap, hap: pneumonia
ccf, chf, hf, congestive heart failure: heart failure
cdi, cdiff, c diff, c difficile: clostridium difficile
cf: cystic fibrosis
ckd, crf, cri: chronic kidney disease
cll: chronic lymphocytic leukemia, chronic lymphoid leukemia
cml: chronic myeloid leukemia
copd, coad: chronic obstructive pulmonary disease, chronic airway obstruction, obstructive chronic bronchitis, emphysema
covid, covid 19, sars cov 2: covid 19
crc: malignant neoplasm of colon, malignant neoplasm of rectum
cts: carpal tunnel syndrome
cva: cerebral infarction, cerebrovascular accident
cvd: cardiovascular disease, cerebrovascular disease
dcm: dilated cardiomyopathy
ddd: intervertebral disc degeneration
dic: disseminated intravascular coagulation
djd, oa: osteoarthritis
dka: diabetes with ketoacidosis
dm: diabetes mellitus
dvt, deep vein thrombosis: acute embolism and thrombosis of deep veins, deep vein thrombosis
ed: erectile dysfunction
esrd, eskd, esrf: end stage renal disease, chronic kidney disease
gad: generalized anxiety disorder
gbs: guillain barre syndrome
gca: giant cell arteritis
gdm: gestational diabetes
gerd, gord: gastroesophageal reflux disease, esophageal reflux
gi: gastrointestinal
gib, ugib, lgib: gastrointestinal hemorrhage
hbv, hep b: viral hepatitis b
hcc: liver cell carcinoma
hcm, hocm: hypertrophic cardiomyopathy
hcv, hep c: viral hepatitis c
hfpef: diastolic heart failure, heart failure
hfref: systolic heart failure, heart failure
hhs: diabetes with hyperosmolarity
hld, hpl: hyperlipidemia
hpv: human papillomavirus
hsv: herpesviral infection, herpes simplex
htn, hbp: essential hypertension, hypertension
ibd: crohn disease, ulcerative colitis
ibs: irritable bowel syndrome
ich: intracerebral hemorrhage
ida: iron deficiency anemia
iddm, t1d, t1dm, dm 1: type 1 diabetes
ild: interstitial pulmonary disease
ipf: idiopathic pulmonary fibrosis
itp: immune thrombocytopenic purpura
lbbb, rbbb: bundle branch block
lbp: low back pain
lrti: acute lower respiratory infection
lvh: cardiomegaly
mci: mild cognitive impairment
mdd: major depressive disorder
mds: myelodysplastic syndrome
mgus: monoclonal gammopathy
mr: mitral valve insufficiency
mrsa: methicillin resistant staphylococcus aureus
ms: multiple sclerosis
mvp: mitral valve prolapse
nafld, masld: fatty liver
nash: nonalcoholic steatohepatitis
nhl: non-hodgkin lymphoma
niddm, t2d, t2dm, dm 2: type 2 diabetes
nsclc, sclc: malignant neoplasm of lung
nstemi, stemi: acute myocardial infarction
ocd: obsessive compulsive disorder
osa: obstructive sleep apnea
oud: opioid dependence, opioid abuse
pad, pvd, peripheral artery disease: peripheral vascular disease
pah, phtn: pulmonary hypertension
pbc: primary biliary cirrhosis
pcos: polycystic ovarian syndrome, polycystic ovaries
pd: parkinson disease
pe: pulmonary embolism
pid: pelvic inflammatory disease
pkd, adpkd: polycystic kidney
pmr: polymyalgia rheumatica
pms: premenstrual tension syndrome
pna: pneumonia
pph: postpartum hemorrhage
ptsd: posttraumatic stress disorder
pud: peptic ulcer
ra: rheumatoid arthritis
rcc: malignant neoplasm of kidney
rls: restless legs syndrome
rsv: respiratory syncytial virus
sah: subarachnoid hemorrhage
sbo: intestinal obstruction
sbp: spontaneous bacterial peritonitis
scc: squamous cell carcinoma of skin
sdh: subdural hemorrhage
siadh: inappropriate secretion of antidiuretic hormone
sirs: systemic inflammatory response syndrome
sle: systemic lupus erythematosus
sob: shortness of breath
sss: sick sinus syndrome
std, sti: sexually transmitted disease, venereal disease
svt, psvt: supraventricular tachycardia
tb: tuberculosis
tbi: intracranial injury
tia: transient cerebral ischemic attack, transient cerebral ischemia
tmj: temporomandibular joint disorder
uc: ulcerative colitis
uri, urti: acute upper respiratory infection
uti: urinary tract infection
vf, vfib: ventricular fibrillation
vsd: ventricular septal defect
vt, vtach: ventricular tachycardia
vte: venous embolism and thrombosis, pulmonary embolism`;

const LAY_NAMES = `
acid reflux, reflux: gastroesophageal reflux disease, esophageal reflux
alcoholism: alcohol dependence
bedsore, bed sore, pressure sore, pressure injury: pressure ulcer
bladder infection: cystitis
blood clot: embolism and thrombosis
blood poisoning: sepsis
bowel cancer, colorectal cancer: malignant neoplasm of colon, malignant neoplasm of rectum
cancer: malignant neoplasm, malignant, carcinoma
cervical cancer: malignant neoplasm of cervix uteri
chest infection: acute lower respiratory infection, pneumonia, acute bronchitis
cold: common cold
collapsed lung: pneumothorax
depression: depressive episode, depressive disorder
drug addiction, substance abuse: drug dependence, psychoactive substance abuse
dyslipidemia: hyperlipidemia
ear infection: otitis media
enlarged heart: cardiomegaly
enlarged prostate: benign prostatic hyperplasia, hyperplasia of prostate
fainting, faint: syncope
fibroid, fibroids: leiomyoma of uterus
flu: influenza
gallstone, gallstones: cholelithiasis
hay fever, hayfever: allergic rhinitis
heart attack: acute myocardial infarction, myocardial infarction
herniated disc, slipped disc: intervertebral disc displacement
high blood pressure: essential hypertension, hypertension
common cold: acute nasopharyngitis
blood in urine: hematuria
b12 deficiency: vitamin b12 deficiency anemia, b complex deficiency
aortic stenosis, aortic regurgitation: nonrheumatic aortic valve disorders, aortic valve disorders
mitral regurgitation: nonrheumatic mitral valve insufficiency, mitral valve disorders
high blood sugar: hyperglycemia
high cholesterol, cholesterol: hypercholesterolemia, hyperlipidemia
high potassium: hyperkalemia
hip fracture, broken hip, fractured hip: fracture of neck of femur, fracture of femur
hives: urticaria
irregular heartbeat: cardiac arrhythmia
kidney infection: pyelonephritis
low blood pressure: hypotension
low blood sugar: hypoglycemia
low platelets: thrombocytopenia
low potassium: hypokalemia
low sodium: hyponatremia
lupus: systemic lupus erythematosus
metastasis, metastases, mets, metastatic cancer: secondary malignant neoplasm
mini stroke, ministroke: transient cerebral ischemic attack, transient cerebral ischemia
miscarriage: spontaneous abortion
nosebleed: epistaxis
old mi, history of mi, previous mi, prior mi: old myocardial infarction
overactive thyroid: hyperthyroidism
piles: hemorrhoids
pink eye: conjunctivitis
shingles: zoster
sinus infection: sinusitis
smoker, smoking: nicotine dependence, tobacco use disorder
sore throat: acute pharyngitis
stomach flu: viral gastroenteritis
stroke, ischemic stroke: cerebral infarction, cerebrovascular accident, intracerebral hemorrhage
underactive thyroid: hypothyroidism
yeast infection: candidiasis`;

/** Pairs of an everyday name and the wordings that stand for it. */
export const EVERYDAY_NAMES: readonly (readonly [name: string, wordings: string[]])[] = (ABBREVIATIONS + LAY_NAMES)
  .trim()
  .split("\n")
  .flatMap((line) => {
    const [names, wordings] = line.split(": ").map((part) => part.split(", "));
    return names.map((name) => [name, wordings] as const);
  });
