package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.triage.Incident;
import io.iamend.triage.IncidentJson;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger keeps of an incident: the facts that take IAM and the configuration to derive, so
 * that the notifier and the CLI need neither. It holds no state, and it authorises nothing.
 *
 * @param findingIds its findings, with those that have ended
 * @param grantIds the cases of its patches that people have decided on
 * @param offers the patches that people may have been shown, the newest first
 * @param epoch rises when the principal or a scope changes, or the incident reopens
 * @param approvers the names of those who may approve for this principal
 * @param writable whether the stack's parameters let it write this principal
 */
record IncidentRecord(
    Incident incident,
    String account,
    @Nullable String principalId,
    List<String> findingIds,
    List<String> grantIds,
    List<Offer> offers,
    int epoch,
    List<String> approvers,
    boolean writable,
    long revision) {

  /**
   * One patch as it was offered. A click carries only the hash, so this remembers which findings to
   * compute the patch from again, however many have arrived since.
   *
   * @param obstacle why no approval could get it written, if none could
   */
  record Offer(
      String patchHash, List<String> findings, ApprovalTerms terms, @Nullable Status obstacle) {
    private ObjectNode toJson() {
      ObjectNode node = terms.toJson().put("patchHash", patchHash);
      node.set("findings", Json.array(findings));
      return node.set("obstacle", obstacle == null ? null : StoredFields.write(obstacle));
    }

    private static Offer read(JsonNode node) {
      return new Offer(
          node.path("patchHash").asText(),
          Json.strings(node.path("findings")),
          ApprovalTerms.read(node),
          node.hasNonNull("obstacle") ? StoredFields.status(node.path("obstacle")) : null);
    }
  }

  static boolean isIncidentId(String id) {
    return id.matches(Incident.ID_PREFIX + "[0-9a-f]{1,64}");
  }

  static Optional<IncidentRecord> find(Store store, String id) {
    return isIncidentId(id)
        ? store.get(StoredItems.incident(id)).map(IncidentRecord::read)
        : Optional.empty();
  }

  Optional<Offer> offer(@Nullable String patchHash) {
    return offers.stream().filter(offer -> offer.patchHash().equals(patchHash)).findFirst();
  }

  /** Its cases as they are now. A finding that has since got another diagnosis is left out. */
  List<Case> cases(Store store, Consumer<InputException> damaged) {
    return Cases.load(
            store, Stream.concat(findingIds.stream(), grantIds.stream()).toList(), damaged)
        .stream()
        .filter(one -> one.isNew() || one.incidentId().equals(incident.id()))
        .toList();
  }

  /** What an approval must name. It rises with each rejection, revert and expiry as well. */
  int round(List<Case> cases) {
    return epoch + cases.stream().mapToInt(Case::holdsPlaced).sum();
  }

  IncidentRecord with(Case joining) {
    List<String> findings = joining.isIncidentGrant() ? findingIds : plus(findingIds, joining.id());
    List<String> grants = joining.isIncidentGrant() ? plus(grantIds, joining.id()) : grantIds;
    return new IncidentRecord(
        incident,
        account,
        principalId,
        findings,
        grants,
        offers,
        epoch,
        approvers,
        writable,
        revision);
  }

  private static List<String> plus(List<String> ids, String id) {
    return Stream.concat(ids.stream(), Stream.of(id)).distinct().sorted().toList();
  }

  Store.Write write() {
    return StoredItems.put(StoredItems.incident(incident.id()), revision, toJson());
  }

  ObjectNode toJson() {
    ObjectNode node =
        Json.object()
            .put("account", account)
            .put("principalId", principalId)
            .put("epoch", epoch)
            .put("writable", writable);
    node.set("findings", Json.array(findingIds));
    node.set("grants", Json.array(grantIds));
    node.set("approvers", Json.array(approvers));
    node.putArray("offers").addAll(offers.stream().map(Offer::toJson).toList());
    return node.set("incident", IncidentJson.write(incident));
  }

  private static IncidentRecord read(Store.Item item) {
    return StoredItems.read(
        item,
        node ->
            new IncidentRecord(
                IncidentJson.read(node.path("incident")),
                node.path("account").asText(),
                Json.text(node, "principalId"),
                Json.strings(node.path("findings")),
                Json.strings(node.path("grants")),
                StoredFields.list(node.path("offers"), Offer::read),
                node.path("epoch").asInt(),
                Json.strings(node.path("approvers")),
                node.path("writable").asBoolean(),
                item.revision()));
  }
}
