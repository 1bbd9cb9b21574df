Resources:
  Vol:
    Type: AWS::EC2::Volume
    Properties:
      AvailabilityZone:
        Fn::GetAtt:
        - I
        - AvailabilityZone
      Size: 10
  I:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: ami-0a1b2c3d4e5f60718
      InstanceType: t3.micro
      SubnetId: subnet-0a11111111111111a
