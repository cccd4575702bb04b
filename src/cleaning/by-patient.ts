import { EMPTY } from "../input/scan/dictionary.ts";
import type { CodedColumn, Ids, RawRecords } from "../input/scan/raw-records.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { blankLike, gather, indexesWhere, startsOfRuns } from "../support/typed-arrays.ts";
import { sortIds } from "./sort-ids.ts";

const STAGE = "Sorting by patient";
const DROPPED = -1;

export interface Patients {
  /** Patient p's records run from `starts[p]` up to `starts[p + 1]`. */
  starts: Int32Array;
  /** Each one's value in the column of ids, where there is one. */
  ids?: Int32Array;
}

/** The patients of the kept records, if those already come in order of id. */
function patientsInOrder({ ids, dictionary }: CodedColumn, dropped: Uint8Array): Required<Patients> | undefined {
  const patients = new Int32Array(dictionary.size);
  const starts = new Int32Array(dictionary.size + 1);
  let size = 0;
  let kept = 0;
  for (let record = 0, last = EMPTY; record < ids.length; record++) {
    if (dropped[record] === 1) continue;
    starts[size] = kept++;
    if (ids[record] === last) continue;
    if (dictionary.compare(last, ids[record]) > 0) return undefined;
    last = ids[record];
    patients[size++] = last;
  }
  starts[size] = kept;
  return { ids: patients.subarray(0, size), starts: starts.subarray(0, size + 1) };
}

function countRecords(ids: Ids, dropped: Uint8Array, counts: Int32Array): void {
  for (let record = 0; record < ids.length; record++) counts[ids[record]] += 1 - dropped[record];
}

function sortedPatients({ ids, dictionary }: CodedColumn, dropped: Uint8Array): Required<Patients> {
  const counts = new Int32Array(dictionary.size);
  countRecords(ids, dropped, counts);
  const patients = sortIds(
    dictionary,
    indexesWhere(counts.length, (id) => counts[id] > 0),
  );
  return { ids: patients, starts: startsOfRuns(gather(counts, patients)) };
}

/** With no ids, each kept record is a patient. */
function patientsByRecord(dropped: Uint8Array): Patients {
  const kept = dropped.reduce((count, isDropped) => count - isDropped, dropped.length);
  return { starts: new Int32Array(kept + 1).map((_, record) => record) };
}

/** Gives each record its patient's next free place, or without ids the next place of all. */
function placeRecords(dropped: Uint8Array, cursors: Int32Array, ids?: Ids): Int32Array {
  const places = new Int32Array(dropped.length);
  for (let record = 0; record < places.length; record++) {
    places[record] = dropped[record] === 1 ? DROPPED : cursors[ids ? ids[record] : 0]++;
  }
  return places;
}

function scatter(values: Int32Array, indexes: Int32Array, target: Int32Array): void {
  for (let i = 0; i < indexes.length; i++) target[indexes[i]] = values[i];
}

function moveRecords(from: Ids, places: Int32Array, kept: number): Ids {
  const to = blankLike(from, kept);
  for (let record = 0; record < places.length; record++)
    if (places[record] !== DROPPED) to[places[record]] = from[record];
  return to;
}

function moveLengths(starts: Int32Array, places: Int32Array, kept: number): Int32Array {
  const lengths = new Int32Array(kept + 1);
  for (let record = 0; record < places.length; record++) {
    if (places[record] !== DROPPED) lengths[places[record] + 1] = starts[record + 1] - starts[record];
  }
  return lengths;
}

function accumulate(values: Int32Array): Int32Array {
  for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
  return values;
}

/** Turns each record's place into that of its first diagnosis. */
function placeDiagnoses(places: Int32Array, starts: Int32Array): void {
  for (let record = 0; record < places.length; record++) {
    if (places[record] !== DROPPED) places[record] = starts[places[record]];
  }
}

function moveDiagnoses(from: Ids, starts: Int32Array, places: Int32Array, kept: number): Ids {
  const to = blankLike(from, kept);
  for (let record = 0; record < places.length; record++) {
    let place = places[record];
    if (place === DROPPED) continue;
    for (let i = starts[record], end = starts[record + 1]; i < end; i++) to[place++] = from[i];
  }
  return to;
}

/**
 * Rewrites the records without the dropped ones, each patient's together and in the input's order. Patients come in
 * order of id, so that nothing later depends on how rows were ordered or shared among threads.
 */
export async function sortByPatient(raw: RawRecords, dropped: Uint8Array, task: Task): Promise<Patients> {
  await checkpoint(task, STAGE);
  const key = raw.visit.patient_id ?? raw.visit.visit_id;
  const inOrder = key ? patientsInOrder(key, dropped) : patientsByRecord(dropped);
  if (inOrder && !dropped.includes(1)) return inOrder;
  const patients = inOrder ?? sortedPatients(key as CodedColumn, dropped);
  const cursors = new Int32Array(key?.dictionary.size ?? 1);
  if (patients.ids) scatter(patients.starts, patients.ids, cursors);
  const places = placeRecords(dropped, cursors, key?.ids);
  const kept = patients.starts[patients.starts.length - 1];
  for (const column of Object.values(raw.visit)) {
    await checkpoint(task, STAGE);
    // The patients' own ids are in `patients` from here on.
    column.ids = column === raw.visit.patient_id ? new Int32Array() : moveRecords(column.ids, places, kept);
  }
  const starts = accumulate(moveLengths(raw.starts, places, kept));
  placeDiagnoses(places, starts);
  for (const column of Object.values(raw.diagnosis)) {
    await checkpoint(task, STAGE);
    column.ids = moveDiagnoses(column.ids, raw.starts, places, starts[kept]);
  }
  raw.starts = starts;
  return patients;
}
