/** The application of the guides' examples. */
const { createServer } = require("node:http");

async function ask(content, ...rest) {
  const response = await fetch("https://api.openai.com/v1/chat/completions", {
    method: "POST",
    headers: { authorization: "Bearer unused" },
    body: JSON.stringify({
      model: "gpt-4o-mini",
      messages: [{ role: "user", content }, ...rest],
      tools: [{ type: "function", function: { name: "weather" } }],
    }),
  });
  const { message } = (await response.json()).choices[0];
  if (!message.tool_calls) return message.content;
  const [{ id, function: call }] = message.tool_calls;
  const { city } = JSON.parse(call.arguments);
  const weather = await fetch(`https://weather.example/${city}`);
  const result = {
    role: "tool",
    tool_call_id: id,
    content: await weather.text(),
  };
  return ask(content, ...rest, message, result);
}

const server = createServer(async (request, response) => {
  const { searchParams } = new URL(request.url, "http://localhost");
  response.end(await ask(searchParams.get("q")));
});

module.exports = { ask, server };
