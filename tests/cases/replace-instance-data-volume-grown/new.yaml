AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Wiki:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: ami-0123456789abcdef0
      InstanceType: t3.small
      BlockDeviceMappings:
        - DeviceName: /dev/sdf
          Ebs: {VolumeSize: 200, DeleteOnTermination: true}
