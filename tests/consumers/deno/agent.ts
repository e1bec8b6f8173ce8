import * as cases from "../../support/runner_cases.js";

export const sayHello = (): Promise<string> => cases.sayHello(fetch);
