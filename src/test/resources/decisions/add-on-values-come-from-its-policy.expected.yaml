findings:
  - cluster: shop
    diagnoses: [outdated-policy]
    patch: {Statement: [{Condition: {StringEquals: {"aws:RequestedRegion": eu-west-1}}}]}
