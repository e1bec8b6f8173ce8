// Sinon's fake timers, unlike Jest's own, also replace those of Node's modules.
const timers = require("node:timers/promises");

let stopped;
beforeAll(() => {
  stopped = jest.spyOn(timers, "setImmediate")
    .mockImplementation(() => {
      throw new Error("This would wait for ever");
    });
});
afterAll(() => stopped.mockRestore());

test("the adapter waits on no timer that a test can fake", () => {
  expect(stopped).not.toHaveBeenCalled();
});
