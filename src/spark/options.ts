import * as z from "zod/mini";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { choice, text, toRepeated } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";

export const SPARK_OPTIONS = optionGroup(
  { heading: "Cluster" },
  {
    engine: { ...choice(["local", "spark"]), default: "local", help: "where the mining is done" },
    master: { ...text("<url>"), help: "Spark's master, such as spark://HOST:7077, yarn or local[4]" },
    sparkConf: {
      schema: z.readonly(z.array(z.string().check(z.regex(/^spark\.[^=]+=/)))),
      takes: "KEY=VALUE, such as spark.executor.memory=8g",
      placeholder: "<key=value>",
      fromText: toRepeated,
      isSecret: true,
      help: "a setting of Spark's; repeat for more",
    },
  },
  ({ engine, master, sparkConf = [] }) => {
    if (engine === "spark" && !master) {
      throw new SequelaError(
        (option) => `${option({ engine })} needs ${option("master")}, such as spark://HOST:7077, yarn or local[4].`,
      );
    }
    if (engine === "spark" || (master === undefined && sparkConf.length === 0)) return;
    throw new SequelaError(
      (option) => `${option(master === undefined ? "sparkConf" : "master")} needs ${option({ engine: "spark" })}.`,
    );
  },
);

export type SparkOptions = Parsed<typeof SPARK_OPTIONS>;
