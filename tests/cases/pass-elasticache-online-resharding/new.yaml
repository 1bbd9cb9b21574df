AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Carts:
    Type: AWS::ElastiCache::ReplicationGroup
    UpdatePolicy:
      UseOnlineResharding: true
    Properties:
      ReplicationGroupDescription: Shopping carts
      Engine: redis
      CacheNodeType: cache.r7g.large
      CacheParameterGroupName: default.redis7.cluster.on
      AutomaticFailoverEnabled: true
      ReplicasPerNodeGroup: 1
      NumNodeGroups: 3
