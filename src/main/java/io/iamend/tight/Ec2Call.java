package io.iamend.tight;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The resource types that an EC2 write touches. EC2 authorises each resource of a call on its own,
 * and a new one has request tags only, so one condition for the whole call would deny it.
 *
 * @param creates types that must be created with the owner's tag
 * @param changes whether the call touches existing resources, which must carry the tag
 * @param borrows types that are used without being owned, such as an image
 */
record Ec2Call(List<String> creates, boolean changes, List<String> borrows) {
  private static final Map<String, Ec2Call> CALLS = calls();

  static Optional<Ec2Call> of(String action) {
    return Optional.ofNullable(CALLS.get(action));
  }

  /** Whether tags can ride on the call, which EC2 then also authorises as CreateTags. */
  boolean tagsOnCreation() {
    return !creates.isEmpty() || borrows.contains("security-group-rule");
  }

  static List<String> arns(List<String> types) {
    // An image's or a snapshot's ARN has an empty account, which the star matches too.
    return types.stream().map(type -> "arn:{{partition}}:ec2:*:*:" + type + "/*").toList();
  }

  private static Map<String, Ec2Call> calls() {
    Map<String, Ec2Call> calls = new HashMap<>();
    words(
            """
            AssignIpv6Addresses AssignPrivateIpAddresses AssociateAddress AssociateDhcpOptions
            AssociateRouteTable AttachInternetGateway AttachNetworkInterface AttachVolume
            CreateLaunchTemplateVersion CreateRoute DeleteCarrierGateway DeleteDhcpOptions
            DeleteEgressOnlyInternetGateway DeleteInternetGateway DeleteKeyPair
            DeleteLaunchTemplate DeleteLaunchTemplateVersions DeleteNatGateway
            DeleteNetworkInterface DeleteRoute DeleteRouteTable DeleteSecurityGroup DeleteSnapshot
            DeleteSubnet DeleteTags DeleteVolume DeleteVpc DeleteVpcEndpoints
            DetachInternetGateway DetachNetworkInterface DetachVolume DisassociateRouteTable
            DisassociateSubnetCidrBlock DisassociateVpcCidrBlock ModifyInstanceAttribute
            ModifyInstanceMetadataOptions ModifyLaunchTemplate ModifyNetworkInterfaceAttribute
            ModifySubnetAttribute ModifyVolume ModifyVpcAttribute ModifyVpcEndpoint ReleaseAddress
            ReplaceRoute RevokeSecurityGroupEgress RevokeSecurityGroupIngress TerminateInstances
            UnassignIpv6Addresses UnassignPrivateIpAddresses
            """)
        .forEach(name -> calls.put("ec2:" + name, changing("")));
    calls.put("ec2:AssociateSubnetCidrBlock", changing("ipam-pool"));
    calls.put("ec2:AssociateVpcCidrBlock", changing("ipam-pool ipv6pool-ec2"));
    calls.put("ec2:AuthorizeSecurityGroupEgress", changing("security-group-rule"));
    calls.put("ec2:AuthorizeSecurityGroupIngress", changing("security-group-rule"));
    // The interface is a NAT gateway's or a load balancer's, which nobody tags.
    calls.put("ec2:DisassociateAddress", changing("network-interface"));

    calls.put("ec2:AllocateAddress", creating("elastic-ip", "ipam-pool ipv4pool-ec2"));
    calls.put("ec2:CreateDhcpOptions", creating("dhcp-options", ""));
    calls.put("ec2:CreateInternetGateway", creating("internet-gateway", ""));
    calls.put("ec2:CreateLaunchTemplate", creating("launch-template", ""));
    calls.put("ec2:CreateVpc", creating("vpc", "ipam-pool ipv6pool-ec2"));
    calls.put("ec2:ImportKeyPair", creating("key-pair", ""));

    calls.put("ec2:CreateCarrierGateway", adding("carrier-gateway", ""));
    calls.put("ec2:CreateEgressOnlyInternetGateway", adding("egress-only-internet-gateway", ""));
    calls.put("ec2:CreateNatGateway", adding("natgateway", ""));
    calls.put("ec2:CreateNetworkInterface", adding("network-interface", ""));
    calls.put("ec2:CreateRouteTable", adding("route-table", ""));
    calls.put("ec2:CreateSecurityGroup", adding("security-group", ""));
    calls.put("ec2:CreateSnapshot", adding("snapshot", ""));
    calls.put("ec2:CreateSubnet", adding("subnet", "ipam-pool"));
    calls.put("ec2:CreateVolume", adding("volume", ""));
    calls.put("ec2:CreateVpcEndpoint", adding("vpc-endpoint", ""));

    // Launch templates do not always tag interfaces, volumes or Spot requests.
    String launched = "capacity-reservation image placement-group volume";
    calls.put("ec2:CreateFleet", adding("fleet instance", launched));
    calls.put(
        "ec2:RunInstances",
        adding(
            "instance", launched + " key-pair network-interface snapshot spot-instances-request"));
    return Map.copyOf(calls);
  }

  /** The same call, free to use more types that belong to others. */
  Ec2Call borrowing(List<String> types) {
    List<String> all = new ArrayList<>(borrows);
    all.addAll(types);
    return new Ec2Call(creates, changes, all);
  }

  private static Ec2Call changing(String borrows) {
    return new Ec2Call(List.of(), true, words(borrows));
  }

  private static Ec2Call creating(String creates, String borrows) {
    return new Ec2Call(words(creates), false, words(borrows));
  }

  private static Ec2Call adding(String creates, String borrows) {
    return new Ec2Call(words(creates), true, words(borrows));
  }

  static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+"));
  }
}
