const { useCassette, useFakeModel } = require("@rehearse/kit/jest");
const { server } = require("./app.js");

beforeAll(() => new Promise((resolve) => server.listen(0, resolve)));
afterAll(() => server.close());

test("reports the weather", async () => {
  useFakeModel([
    { toolCalls: [{ name: "weather", input: { city: "Madrid" } }] },
    "Warm",
  ]);
  await useCassette();
  const { port } = server.address();
  const response = await fetch(`http://localhost:${port}/ask?q=Madrid`);
  expect(await response.text()).toBe("Warm");
});
