Resources:
  X:
    Type: AWS::OpenSearchService::Domain
    Properties:
      EngineVersion: OpenSearch_2.11
      EBSOptions:
        EBSEnabled: true
        VolumeSize: 50
      EncryptionAtRestOptions:
        Enabled: true
