Resources:
  Lt:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: ami-02
        InstanceType: t3.micro
  A:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      LaunchTemplate:
        LaunchTemplateId:
          Ref: Lt
        Version:
          Fn::GetAtt:
          - Lt
          - LatestVersionNumber
      MinSize: '1'
      MaxSize: '2'
      VPCZoneIdentifier:
      - subnet-0a11111111111111a
      AutoScalingGroupName: web
    UpdatePolicy:
      AutoScalingReplacingUpdate:
        WillReplace: true
      AutoScalingRollingUpdate:
        MinInstancesInService: 2
