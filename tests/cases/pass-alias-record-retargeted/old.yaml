Resources:
  X:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: Z0123456789ABC
      Name: a.example.com
      Type: CNAME
      TTL: '300'
      ResourceRecords:
      - x.example.net
