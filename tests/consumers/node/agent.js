import * as cases from "../../support/runner_cases.js";

export const sayHello = () => cases.sayHello(fetch);
