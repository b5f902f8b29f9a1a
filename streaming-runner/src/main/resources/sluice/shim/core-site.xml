<?xml version="1.0" encoding="UTF-8"?>
<!-- The configuration under sluice shim. No file of -conf can point it at another file system. -->
<configuration>
  <property>
    <name>fs.defaultFS</name>
    <value>hdfs://localhost:9000</value>
    <final>true</final>
  </property>
  <property>
    <name>fs.hdfs.impl</name>
    <value>sluice.hadoop.client.RootedFileSystem</value>
    <final>true</final>
  </property>
  <property>
    <name>mapreduce.framework.name</name>
    <value>local</value>
    <final>true</final>
  </property>
  <property>
    <name>mapreduce.jobtracker.staging.root.dir</name>
    <value>${env.SLUICE_HDFS_ROOT}/.staging</value>
    <final>true</final>
  </property>
</configuration>
