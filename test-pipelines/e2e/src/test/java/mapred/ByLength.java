package mapred;

import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Partitioner;

/** Partitions keys by their length. */
public final class ByLength extends MapReduceBase implements Partitioner<Text, Text> {
  @Override
  public int getPartition(Text key, Text value, int partitions) {
    return key.getLength() % partitions;
  }
}
