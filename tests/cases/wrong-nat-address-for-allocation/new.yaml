AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Address:
    Type: AWS::EC2::EIP
    Properties:
      Domain: vpc
  Nat:
    Type: AWS::EC2::NatGateway
    Properties:
      AllocationId: !Ref Address
      SubnetId: subnet-0a11111111111111a
