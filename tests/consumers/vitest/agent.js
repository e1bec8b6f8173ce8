import * as cases from "../../support/runner_cases.js";

/** Tries twice, as an SDK would. */
export const sayHello = () =>
  cases.sayHello(fetch).catch(() => cases.sayHello(fetch));
