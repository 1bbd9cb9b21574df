Resources:
  X:
    Type: AWS::EKS::Nodegroup
    Properties:
      ClusterName: c
      NodeRole: arn:aws:iam::123456789012:role/n
      Subnets:
      - subnet-0a11111111111111a
      Version: '1.31'
      ScalingConfig:
        MaxSize: 5
