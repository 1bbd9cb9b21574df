Resources:
  Lt:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: ami-01
        InstanceType: t3.micro
  A:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      LaunchTemplate:
        LaunchTemplateId:
          Ref: Lt
        Version: '1'
      MinSize: '1'
      MaxSize: '2'
      VPCZoneIdentifier:
      - subnet-0a11111111111111a
