import { expect, it } from "vitest";
import { fitted, patientsFrom, WHOLE_LIST } from "./support.ts";

it("among many diseases, a short list stays the start of the whole one", async () => {
  const patients = patientsFrom(3000, 1, (_, random) => {
    const family = 20 * Math.floor(random() * 55);
    const visit = () => ({ codes: Array.from({ length: 5 }, () => `X${family + Math.floor(random() * 20)}`) });
    return { visits: [visit(), visit()] };
  });
  const { parts, predict } = await fitted(patients, { threads: 1 });
  expect(parts.codes.length).toBeGreaterThan(1000);
  for (const [i, { visits }] of patients.slice(0, 130).entries()) {
    const [history, options] = [{ visits: [visits[0]] }, { rankBy: i % 2 ? "excess" : undefined, explain: false }];
    const whole = predict(history, { ...options, ...WHOLE_LIST }).predictions;
    expect(predict(history, options).predictions).toEqual(whole.slice(0, 10));
  }
});
