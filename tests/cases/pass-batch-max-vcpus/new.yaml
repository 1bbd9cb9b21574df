Resources:
  X:
    Type: AWS::Batch::ComputeEnvironment
    Properties:
      Type: MANAGED
      ComputeResources:
        Type: EC2
        MaxvCpus: 8
        Subnets:
        - subnet-0a11111111111111a
