import type { ContractCase } from "../../runtime/contract/cases.ts";
import { checkHarness, findFlaws } from "../kit/check_harness.ts";
import type { StoreHarness } from "./harness.ts";
import type { StoreModel } from "./model.ts";
import { storeContract } from "./skeleton/store_contract.ts";

/**
 * Runs generated sequences of calls against a model of your own, as the store
 * kits do. A failure prints the seed and the shrunk sequence.
 *
 * @throws {TypeError} If the harness or the model is incomplete.
 */
export function storeModelContract<Store, State>(
  harness: StoreHarness<Store>,
  model: StoreModel<State>,
): ContractCase[] {
  checkHarness("model", {}, {}, () =>
    findFlaws(model, {
      initial: "object",
      methods: "object",
      reads: "function",
      choose: "function",
      reaches: "array?",
      rewind: "boolean?",
    }, "model"));
  return storeContract({ name: "model", model }, harness);
}
