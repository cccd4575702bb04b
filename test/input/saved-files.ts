import { gzipSync } from "node:zlib";
import { encode } from "../support/encode.ts";

export const HEADER = "patient_id,date,code\n";
export const ROWS = "1,2020-01-15,I10\n1,2020-01-15,E11.9\n2,2020-02-20,J44\n";
export const CLEAN = HEADER + ROWS;
export const HISTORIES = { 1: ["I10 E11"], 2: ["J44"] };

/** The clean file as people save it, with the number of its lines that are no rows. */
export const SAVED_FILES = [
  ["gzipped, whatever its name", gzipSync(CLEAN), 0],
  ["semicolons", CLEAN.replaceAll(",", ";"), 0],
  ["tabs", CLEAN.replaceAll(",", "\t"), 0],
  ["spaces", CLEAN.replaceAll(",", " "), 0],
  ["R's row numbers", HEADER + ROWS.replace(/.+\n/g, (row, at) => `${1 + Math.round(at / 18)},${row}`), 0],
  ["values guarded for a spreadsheet", HEADER + ROWS.replace(/[^,\n]+/g, '="$&"'), 0],
  ["an id that passed through a float", CLEAN.replace("1,", "1.0,"), 0],
  ["a named time zone", CLEAN.replace("-15,", "-15 23:30:00 EST,"), 0],
  ["bars", CLEAN.replaceAll(",", "|"), 0],
  ["quotes and spaces", CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(",", ", "), 0],
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`, 0],
  ["two kinds of line end", CLEAN.replace("I10\n", "I10\r\n"), 0],
  ["UTF-16", encode(CLEAN, "utf-16"), 0],
  ["UTF-16 without a mark", encode(CLEAN, "utf-16le"), 0],
  ["a separator ending each line", CLEAN.replaceAll("\n", ",\n"), 0],
  ["blank lines", CLEAN.replaceAll("\n", "\n\n  \n"), 0],
  ["other case and spacing", ` Patient ID ,DATE,Diagnosis Code\n${ROWS}`, 0],
  ["Chinese headers in GBK", encode(`患者编号,入院日期,诊断编码\n${ROWS}`, "gbk"), 0],
  ["Spanish headers in Windows-1252", encode(`ID Paciente,Fecha de ingreso,Código\n${ROWS}`, "windows-1252"), 0],
  ["a sep= line", `sep=;\n${CLEAN.replaceAll(",", ";")}`, 1],
  ["titles", `Diagnoses, by patient\nExported:,2024-01-31,\n\n${CLEAN}`, 2],
  ["footers", `${CLEAN}Total,,3\n\n(3 rows affected)\n`, 2],
  ["a gzipped footer", gzipSync(`${CLEAN}Source: the hospital\n`), 1],
  ["a repeated title and header", `Report\n${CLEAN.replace("2,", `Report\n${HEADER}2,`)}`, 3],
] as const;

/** The same diagnoses in other shapes, without dates. */
export const UNDATED_FILES = [
  ["wide rows that stop at their last code", "id,dx1,dx2,dx3\n1,I10,E11\n2,J44\n"],
  ["a header merged across the codes", "id,diagnoses,\n1,I10,E11\n2,J44,\n"],
  ["quotes after a backslash", 'id,note,code\n1,"a \\"b\\", c",I10\n1,,E11\n2,,J44\n'],
  ["a quote that means nothing between tabs", 'id\tnote\tcode\n1\t"a\tI10\n1\t\tE11\n2\t\tJ44\n'],
  ["a line break within quotes", 'id,note,code\n1,"a\nb",I10\n1,,E11\n2,,J44\n'],
  ["one column of lists", "codes\nI10;E11\nJ44\n"],
] as const;
