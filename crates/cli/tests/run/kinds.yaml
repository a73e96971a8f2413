# Each kind with its spec. `$name` is the external name of another row. Without `update`, the tags change.
- {name: vpc, kind: ec2/v1beta1/VPC, spec: {cidrBlock: 10.1.0.0/16}}
- {name: subnet, kind: ec2/v1beta1/Subnet, spec: {vpcId: $vpc, cidrBlock: 10.1.1.0/24, availabilityZone: us-east-1a}}
- {name: subnet2, kind: ec2/v1beta1/Subnet, spec: {vpcId: $vpc, cidrBlock: 10.1.2.0/24, availabilityZone: us-east-1b}}
- {name: gateway, kind: ec2/v1beta1/InternetGateway, spec: {vpcId: $vpc}}
- {name: routes, kind: ec2/v1beta1/RouteTable, spec: {vpcId: $vpc}}
- {name: acl, kind: ec2/v1beta1/NetworkACL, spec: {vpcId: $vpc}}
- {name: group, kind: ec2/v1beta1/SecurityGroup, spec: {vpcId: $vpc, name: g}}
- name: ingress
  kind: ec2/v1beta1/SecurityGroupIngressRule
  spec: {securityGroupId: $group, cidrIpv4: 10.0.0.0/8, ipProtocol: tcp, fromPort: 80, toPort: 80}
- name: egress
  kind: ec2/v1beta1/SecurityGroupEgressRule
  spec: {securityGroupId: $group, cidrIpv4: 10.0.0.0/8, ipProtocol: tcp, fromPort: 443, toPort: 443}
- {name: address, kind: ec2/v1beta1/EIP, spec: {domain: vpc}}
- {name: dhcp, kind: ec2/v1beta1/VPCDHCPOptions, spec: {domainName: example.com}}
- {name: prefixes, kind: ec2/v1beta1/ManagedPrefixList, spec: {name: l, addressFamily: IPv4, maxEntries: 2}}
- name: role
  kind: iam/v1beta1/Role
  spec:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}'
- name: policy
  kind: iam/v1beta1/Policy
  spec: {policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:*","Resource":"*"}]}'}
- name: inline
  kind: iam/v1beta1/RolePolicy
  spec: {role: $role, policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:*","Resource":"*"}]}'}
  update: {policy: '{"Version":"2012-10-17","Statement":[{"Action":"s3:*","Effect":"Deny","Resource":"*"}]}'}
- {name: user, kind: iam/v1beta1/User, spec: {}}
- {name: profile, kind: iam/v1beta1/InstanceProfile, spec: {role: $role}}
- {name: bucket, kind: s3/v1beta2/Bucket, spec: {}}
- {name: object, kind: s3/v1beta2/Object, spec: {bucket: $bucket, key: k, content: text}}
- name: public
  kind: s3/v1beta1/BucketPublicAccessBlock
  spec: {bucket: $bucket, blockPublicAcls: true}
  update: {blockPublicPolicy: true}
- {name: key, kind: kms/v1beta1/Key, spec: {}}
- {name: key2, kind: kms/v1beta1/Key, spec: {}}
- {name: alias, kind: kms/v1beta1/Alias, spec: {targetKeyId: $key}, update: {targetKeyId: $key2}}
- {name: secret, kind: secretsmanager/v1beta1/Secret, spec: {name: s, recoveryWindowInDays: 0}}
- {name: topic, kind: sns/v1beta1/Topic, spec: {}}
- {name: parameter, kind: ssm/v1beta1/Parameter, spec: {type: String, insecureValue: v}}
- {name: logs, kind: cloudwatchlogs/v1beta1/Group, spec: {}}
- {name: rule, kind: cloudwatchevents/v1beta1/Rule, spec: {scheduleExpression: rate(5 minutes), eventBusName: default}}
- {name: repository, kind: ecr/v1beta2/Repository, spec: {}}
- name: table
  kind: dynamodb/v1beta2/Table
  spec: {hashKey: id, attribute: [{name: id, type: S}], billingMode: PAY_PER_REQUEST}
- {name: subnets, kind: rds/v1beta1/SubnetGroup, spec: {subnetIds: [$subnet, $subnet2]}}
- {name: cluster, kind: ecs/v1beta2/Cluster, spec: {}}
- {name: targets, kind: elbv2/v1beta2/LBTargetGroup, spec: {name: t, port: 80, protocol: HTTP, vpcId: $vpc}}
