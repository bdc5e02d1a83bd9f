package io.iamend.check;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.compare.Excess;
import io.iamend.compare.Shortfall;
import io.iamend.plan.Needs;
import io.iamend.policy.PolicyJson;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.triage.FindingJson;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** {@code check --format json}, whose field names scripts rely on. */
@Internal
public final class CheckJson {
  private CheckJson() {}

  static ObjectNode write(Check check) {
    Needs needs = check.needs();
    ObjectNode node =
        Json.object()
            .put("profile", needs.profile().name())
            .put("release", Objects.toString(needs.release(), null))
            .put("principal", Objects.toString(check.principal(), null));
    node.set("features", Json.array(needs.features()));
    node.set("madeFor", Json.array(check.madeFor().stream().map(Release::toString).toList()));
    ObjectNode values = node.putObject("values");
    new TreeMap<>(needs.bindings().values())
        .forEach((variable, value) -> values.put(variable.code(), value));
    node.set("missing", shortfalls(check.missing(), needs.profile()));
    ArrayNode excess = node.putArray("excess");
    check.excess().forEach(entry -> excess.add(excess(entry)));
    node.set("warnings", shortfalls(check.upstreamGaps(), needs.profile()));
    node.set("patch", check.patch().map(PolicyJson::write).orElse(null));
    node.set("lastingFix", check.lastingFix().map(FindingJson::writeFix).orElse(null));
    node.set("notices", Json.array(check.notices()));
    return node;
  }

  public static ArrayNode shortfalls(List<Shortfall> shortfalls, Profile profile) {
    ArrayNode array = Json.array();
    for (Shortfall shortfall : shortfalls) {
      Permission permission = shortfall.permission();
      ObjectNode node =
          array.addObject().put("action", permission.action()).put("kind", shortfall.kind().code());
      node.set("resources", Json.array(shortfall.needed().resources()));
      node.set("conditions", PolicyJson.writeConditions(shortfall.needed().conditions()));
      node.set("policies", Json.array(shortfall.policies()));
      node.set("features", Json.array(permission.features()));
      node.put("sensitive", permission.sensitive())
          .put("why", permission.why())
          .put("since", Objects.toString(profile.firstRelease(permission), null))
          .put("source", permission.provenance().source());
    }
    return array;
  }

  public static ObjectNode excess(Excess excess) {
    ObjectNode node =
        Json.object().put("action", excess.action()).put("kind", excess.kind().code());
    node.set("resources", Json.array(excess.resources()));
    node.set("conditions", PolicyJson.writeConditions(excess.conditions()));
    node.put("policy", excess.policy());
    node.set("features", Json.array(excess.features()));
    return node;
  }
}
