Resources:
  Site:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: Z0123456789ABC
      Name: WWW.example.com.
      Type: A
      TTL: '300'
      ResourceRecords:
      - 192.0.2.9
