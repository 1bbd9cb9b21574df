Resources:
  X:
    Type: AWS::Batch::ComputeEnvironment
    Properties:
      Type: MANAGED
      ComputeResources:
        Type: EC2
        MaxvCpus: 4
        Subnets:
        - subnet-0a11111111111111a
