Resources:
  X:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: Z0123456789ABC
      Name: a.example.com
      Type: CNAME
      TTL: '60'
      ResourceRecords:
      - y.example.net
