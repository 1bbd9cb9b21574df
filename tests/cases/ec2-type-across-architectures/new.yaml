Resources:
  X:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: ami-0a1b2c3d4e5f60718
      InstanceType: t4g.micro
      SubnetId: subnet-0a11111111111111a
