AWSTemplateFormatVersion: "2010-09-09"
Resources:
  PublicZone:
    Type: AWS::Route53::HostedZone
    Properties:
      Name: example.com
