// Answers one question per line of standard input with "Allowed" or the kind of denial.
const readline = require("node:readline");
const { runUnsafeSimulation } = require("@cloud-copilot/iam-simulate");

const accountId = "123456789012";

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { policy, boundary, action, resource, context } = JSON.parse(line);
  const simulation = {
    identityPolicies: [{ name: "identity", policy }],
    permissionBoundaryPolicies: boundary && [{ name: "boundary", policy: boundary }],
    serviceControlPolicies: [],
    resourceControlPolicies: [],
    request: {
      principal: `arn:aws:iam::${accountId}:role/caller`,
      action,
      resource: { resource, accountId },
      contextVariables: context,
    },
  };
  console.log(runUnsafeSimulation(simulation, {}));
});
