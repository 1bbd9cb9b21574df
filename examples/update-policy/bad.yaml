AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Database:
    Type: AWS::RDS::DBInstance
    DeletionPolicy: Snapshot
    UpdatePolicy:
      AutoScalingReplacingUpdate:
        WillReplace: false
    Properties:
      DBName: store
      Engine: postgres
      DBInstanceClass: db.t4g.medium
      AllocatedStorage: "50"
      MasterUsername: appadmin
      ManageMasterUserPassword: true
  WebTemplate:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: ami-0123456789abcdef1
        InstanceType: t3.medium
        SecurityGroupIds: [sg-0123456789abcdef0]
  WebFleet:
    Type: AWS::AutoScaling::AutoScalingGroup
    UpdateReplacePolicy: Retain
    Properties:
      MinSize: "2"
      MaxSize: "6"
      DesiredCapacity: "4"
      VPCZoneIdentifier: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]
      LaunchTemplate:
        LaunchTemplateId: !Ref WebTemplate
        Version: !GetAtt WebTemplate.LatestVersionNumber
