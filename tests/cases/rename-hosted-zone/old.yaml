AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Zone:
    Type: AWS::Route53::HostedZone
    Properties:
      Name: example.com
