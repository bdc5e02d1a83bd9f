title: cert-manager
description: The role with which cert-manager answers DNS challenges in Route 53
repository: cert-manager/website
branch: master
kopsProfile: kops/cert-manager
serviceAccounts: ["*:cert-manager", "*:*-cert-manager", "cert-manager:cert-manager-acme-dns01-route53"]
policyNames: ["cert-manager-acme-dns01-route53*", "AmazonEKS_Cert_Manager_Policy*"]
userAgent: 'cert-manager(?:/cert-manager)?(?:-[a-z]+)*[/-]v(\d+\.\d+\.\d+)'

policies:
  route53:
    use: main
    description: DNS challenges are answered in Route 53
    files:
      - content/v{release}-docs/configuration/acme/dns01/route53.md
      - content/docs/configuration/acme/dns01/route53.md
    with: [route53:GetChange]

reasons:
  route53:*RecordSets: ~ the TXT records that answer a certificate's DNS challenge
  route53:ListHostedZonesByName: Finds the hosted zone of a certificate's name
