-- A generated module gets only the sections that it mentions. Imports come first.
--: Monad
import qualified Control.Monad as Monad
--: Arrays
import qualified Data.Array.Base as Arrays
--: IOArray
import Data.Array.IO (IOArray)
--: IOUArray
import Data.Array.IO (IOUArray)
--: Bits
import qualified Data.Bits as Bits
--: Ref
import qualified Data.IORef as Ref
--: Int32
import Data.Int (Int32)
--: Int64
import Data.Int (Int64)
--: Seq
import qualified Data.Sequence as Seq
--: Text
import qualified Data.Text as Text
--: TextArray
import qualified Data.Text.Array as TextArray
--: TextParts
import qualified Data.Text.Internal as TextParts
--: TextIO
import qualified Data.Text.IO as TextIO
--: Unique
import qualified Data.Unique as Unique
--: Word32
import Data.Word (Word32)
--: Word64
import Data.Word (Word64)
--: Clock
import qualified GHC.Clock as Clock
--: Cast
import qualified GHC.Float as Cast
--: CPUTime
import qualified System.CPUTime as CPUTime
--: Streams
import qualified System.IO as Streams
--: Handle Null newHandle readHandle writeHandle releaseHandle

-- | A value with an identity. Once a structure holds one, 'writeHandle' refuses it.
data Handle a = Null | Handle !Int !(Ref.IORef a) !(Ref.IORef Bool)

instance Eq (Handle a) where
    Handle _ a' _ == Handle _ b' _ = a' == b'
    Null == Null = True
    _ == _ = False

newHandle :: a -> IO (Handle a)
newHandle !v' = Handle . Unique.hashUnique <$> Unique.newUnique <*> Ref.newIORef v' <*> Ref.newIORef False

readHandle :: Handle a -> IO a
readHandle Null = fail "null handle"
readHandle (Handle _ r' _) = Ref.readIORef r'

writeHandle :: Handle a -> a -> IO ()
writeHandle Null _ = pure ()
writeHandle (Handle _ r' h') !v' = do
    held' <- Ref.readIORef h'
    if held' then fail "a structure holds this handle, so only its ops may change it" else Ref.writeIORef r' v'

-- | Says that no structure can reach it any more, so that it can be written again.
releaseHandle :: Handle a -> IO ()
releaseHandle Null = pure ()
releaseHandle (Handle _ _ h') = Ref.writeIORef h' False
--: writeVal

writeVal :: Handle a -> a -> IO ()
writeVal Null _ = pure ()
writeVal (Handle _ r' _) !v' = Ref.writeIORef r' v'
--: isHeld

isHeld :: Handle a -> IO Bool
isHeld Null = pure True
isHeld (Handle _ _ h') = Ref.readIORef h'
--: holdHandle

holdHandle :: Handle a -> IO ()
holdHandle Null = pure ()
holdHandle (Handle _ _ h') = Ref.writeIORef h' True
--: hashHandle

hashHandle :: Handle a -> Int64
hashHandle Null = 0
hashHandle (Handle n' _ _) = fromIntegral n'
--: hashText

hashText :: Text.Text -> Int64
hashText = Text.foldl' (\h' c' -> (h' + fromIntegral (fromEnum c')) * 1099511628211) 1
--: unitCount

unitCount :: Text.Text -> Int32
unitCount (TextParts.Text _ _ n') = fromIntegral n'
--: unitAt

unitAt :: Text.Text -> Int32 -> Int32
unitAt (TextParts.Text s' o' _) i' = fromIntegral (TextArray.unsafeIndex s' (o' + fromIntegral i'))
--: entropy

-- | GHC comes with no random numbers, but no outsider knows both clocks to the nanosecond.
entropy :: IO Int64
entropy = (\t' c' -> fromIntegral t' * 1099511628211 + fromIntegral c') <$> Clock.getMonotonicTimeNSec <*> CPUTime.getCPUTime
--: writeState

writeState :: Ref.IORef a -> a -> IO ()
writeState r' !v' = Ref.writeIORef r' v'
--: Cell newCell

-- | It is unboxed, so it is written with no allocation and no word to the collector.
newtype Cell a = Cell (IOUArray () a)

newCell :: Arrays.MArray IOUArray a IO => a -> IO (Cell a)
newCell v' = Cell <$> Arrays.newArray ((), ()) v'
--: readCell

readCell :: Arrays.MArray IOUArray a IO => Cell a -> IO a
readCell (Cell s') = Arrays.unsafeRead s' 0
{-# INLINE readCell #-}
--: writeCell

writeCell :: Arrays.MArray IOUArray a IO => Cell a -> a -> IO ()
writeCell (Cell s') = Arrays.unsafeWrite s' 0
{-# INLINE writeCell #-}
--: newFilled

newFilled :: Arrays.MArray s a IO => Int32 -> a -> IO (s Int a)
newFilled n' = Arrays.newArray (0, fromIntegral n' - 1)
--: newEmpty

newEmpty :: Arrays.MArray s a IO => IO (s Int a)
newEmpty = Arrays.newArray_ (0, -1)
--: readSize

readSize :: Arrays.MArray s a IO => s Int a -> IO Int32
readSize s' = fromIntegral <$> Arrays.getNumElements s'
{-# INLINE readSize #-}
--: readAt

readAt :: Arrays.MArray s a IO => s Int a -> Int32 -> IO a
readAt s' i' = Arrays.unsafeRead s' (fromIntegral i')
{-# INLINE readAt #-}
--: writeAt

writeAt :: Arrays.MArray s a IO => s Int a -> Int32 -> a -> IO ()
writeAt s' i' !v' = Arrays.unsafeWrite s' (fromIntegral i') v'
{-# INLINE writeAt #-}
--: toIndex

toIndex :: Int32 -> Int
toIndex = fromIntegral
--: toInt32

toInt32 :: Integral a => a -> Int32
toInt32 = fromIntegral
--: toInt64

toInt64 :: Int32 -> Int64
toInt64 = fromIntegral
--: shiftRight32

shiftRight32 :: Int32 -> Int32 -> Int32
shiftRight32 x' n' = fromIntegral (Bits.unsafeShiftR (fromIntegral x' :: Word32) (fromIntegral n'))
--: shiftRight64

shiftRight64 :: Int64 -> Int32 -> Int64
shiftRight64 x' n' = fromIntegral (Bits.unsafeShiftR (fromIntegral x' :: Word64) (fromIntegral n'))
--: withoutLast

withoutLast :: Seq.Seq a -> Seq.Seq a
withoutLast s' = Seq.take (Seq.length s' - 1) s'
--: isPresent

isPresent :: Maybe a -> Bool
isPresent Nothing = False
isPresent (Just _) = True
--: presentValue

presentValue :: Maybe a -> a
presentValue Nothing = errorWithoutStackTrace "no value"
presentValue (Just v') = v'
--: sliceText

-- | A copy, so that it does not keep the whole alive.
sliceText :: Text.Text -> Int32 -> Int32 -> Text.Text
sliceText s' i' j' = Text.copy (Text.take (fromIntegral (j' - i')) (Text.drop (fromIntegral i') s'))
--: asciiLower

asciiLower :: Text.Text -> Text.Text
asciiLower = Text.map (\c' -> if 'A' <= c' && c' <= 'Z' then toEnum (fromEnum c' + 32) else c')
--: toCodePoints

toCodePoints :: Text.Text -> Seq.Seq Int32
toCodePoints = Text.foldl' (\s' c' -> (s' Seq.|>) $! fromIntegral (fromEnum c')) Seq.empty
--: fromCodePoint

fromCodePoint :: Int32 -> Text.Text
fromCodePoint = Text.singleton . toEnum . fromIntegral
--: doubleToBits

doubleToBits :: Double -> Int64
doubleToBits = fromIntegral . Cast.castDoubleToWord64
--: longToDouble

-- | Not inlined, since GHC converts a constant without rounding it.
longToDouble :: Int64 -> Double
longToDouble n' = Cast.int2Double (fromIntegral n')
{-# NOINLINE longToDouble #-}
--: floatToDouble

-- | Not inlined, since GHC converts a constant without rounding it.
floatToDouble :: Float -> Double
floatToDouble x' = Cast.float2Double x'
{-# NOINLINE floatToDouble #-}
--: doubleToFloat

-- | Not inlined, since GHC converts a constant without rounding it.
doubleToFloat :: Double -> Float
doubleToFloat x' = Cast.double2Float x'
{-# NOINLINE doubleToFloat #-}
--: doubleToLong

-- | Not inlined, since GHC converts a constant without rounding it.
doubleToLong :: Double -> Int64
doubleToLong x' = fromIntegral (Cast.double2Int x')
{-# NOINLINE doubleToLong #-}
--: streamOfCursor

streamOfCursor :: IO Bool -> IO a -> IO (IO (Maybe a))
streamOfCursor advance' item' = do
    over' <- newCell False
    pure $ do
        ended' <- readCell over'
        found' <- if ended' then pure False else advance'
        if found' then item' >>= \ !v' -> pure (Just v') else Nothing <$ writeCell over' True
{-# INLINE streamOfCursor #-}
--: forEachOfStream

forEachOfStream :: IO (IO (Maybe a)) -> (a -> IO ()) -> IO ()
forEachOfStream begin' f' = begin' >>= walk'
  where
    walk' next' = next' >>= maybe (pure ()) (\v' -> f' v' >> walk' next')
