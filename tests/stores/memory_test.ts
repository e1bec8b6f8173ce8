import * as fakes from "../../fakes/stores/mod.ts";
import * as tck from "../../tck/stores/mod.ts";

const on = (make) => ({
  name: make.name,
  open({ clock }) {
    const store = make({ clock });
    return [store, store];
  },
});

for (
  const { name, run } of [
    ...tck.approvalContract(on(fakes.memoryApprovalStore)),
    ...tck.auditLogContract(on(fakes.memoryAuditLogStore)),
    ...tck.chatMemoryContract(on(fakes.memoryChatStore)),
    ...tck.checkpointContract(on(fakes.memoryCheckpointStore)),
    ...tck.continuationContract(on(fakes.memoryContinuationStore)),
    ...tck.leaseContract(on(fakes.memoryLeaseStore)),
    ...tck.leaseFenceContract(on(fakes.memoryFencedStore)),
    ...tck.outboxContract(on(fakes.memoryOutboxStore)),
    ...tck.suspensionContract(on(fakes.memorySuspensionStore)),
  ]
) Deno.test(name, run);
