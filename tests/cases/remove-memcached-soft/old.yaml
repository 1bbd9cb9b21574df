Resources:
  H:
    Type: AWS::SNS::Topic
    Properties: {}
  M:
    Type: AWS::ElastiCache::CacheCluster
    Properties:
      Engine: memcached
      CacheNodeType: cache.t4g.small
      NumCacheNodes: 1
