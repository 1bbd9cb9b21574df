Resources:
  X:
    Type: AWS::ElastiCache::ReplicationGroup
    Properties:
      ReplicationGroupDescription: x
      Engine: redis
      CacheNodeType: cache.t4g.small
      TransitEncryptionEnabled: true
      TransitEncryptionMode: required
