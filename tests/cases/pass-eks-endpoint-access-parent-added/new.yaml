Resources:
  X:
    Type: AWS::EKS::Cluster
    Properties:
      RoleArn: arn:aws:iam::123456789012:role/e
      ResourcesVpcConfig:
        SubnetIds:
        - subnet-0a11111111111111a
        - subnet-0b22222222222222b
      AccessConfig:
        AuthenticationMode: API_AND_CONFIG_MAP
