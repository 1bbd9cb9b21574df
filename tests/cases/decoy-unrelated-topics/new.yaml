AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  Prices:
    Type: AWS::SNS::Topic
    Properties:
      TopicName: prices.fifo
      FifoTopic: true
      ContentBasedDeduplication: true
