const { ask } = require("./app.js");
const { useCassette } = require("@rehearse/kit/jest");

test("asks", async () => {
  // Was: new Polly("agent/ask", …), and polly.stop()
  await useCassette({
    path: "recordings/agent_1340600742/ask_443730450/recording.har",
  });
  expect(await ask("Madrid?")).toMatch(/31/);
});
