// Lists tools and makes calls with one of the TypeScript SDK's clients, and prints what came back.
const { sdk, server, calls } = JSON.parse(process.argv[2]);
const [core, stdio] = sdk.endsWith("/sdk")
  ? [`${sdk}/client/index.js`, `${sdk}/client/stdio.js`]
  : [sdk, `${sdk}/stdio`];
const { Client } = await import(core);
const { StdioClientTransport } = await import(stdio);

const client = new Client({ name: "interop", version: "1" });
await client.connect(new StdioClientTransport(server));
const { tools } = await client.listTools();
const results = [];
for (const [name, parameters] of calls) {
  results.push(await client.callTool({ name, arguments: parameters }));
}
await client.close();
console.log(JSON.stringify({ tools, results }));
