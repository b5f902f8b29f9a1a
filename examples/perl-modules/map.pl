#!/usr/bin/env perl
# Reads file, age and line. Writes module, file and age for each module that the line mentions.
use strict;
use warnings;

while (my $record = <STDIN>) {
    chomp $record;
    next if $record eq '';
    my ($file, $age, $line) = split /\t/, $record, -1;
    defined $line or die "map.pl: line $. is not a file, an age and a line\n";

    print "$1\t$file\t$age\n" while $line =~ /(\w+(?:::\w+)+)/ga;
}
