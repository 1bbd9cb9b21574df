AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  Group:
    Type: AWS::EC2::SecurityGroup::Id
Resources:
  Host:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: ami-0123456789abcdef0
      InstanceType: t3.micro
      SubnetId: subnet-0a11111111111111a
      SecurityGroupIds: [!Ref Group]
